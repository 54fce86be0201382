from .rnn import train_rnn as train_rnn
