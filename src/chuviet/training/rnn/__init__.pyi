from ._train import train_rnn as train_rnn
