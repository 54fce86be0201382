"""The parts of recipes/repairer.py."""
