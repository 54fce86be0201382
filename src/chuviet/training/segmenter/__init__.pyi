from ._train import train_segmenter as train_segmenter
