"""What users ask of Vietnamese text: a folder for each task, with its model, its decoding and its metric.

Other code uses a task through the names in that folder's `__init__.pyi`. The files here are what tasks share.
"""
