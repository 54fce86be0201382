from ._train import train_embeddings as train_embeddings
