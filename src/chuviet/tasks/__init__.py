"""What users ask of Vietnamese text, each with its metric."""
