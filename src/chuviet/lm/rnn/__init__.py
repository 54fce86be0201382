"""Recurrent models at inference, without torch. Read `_model.py` first."""
