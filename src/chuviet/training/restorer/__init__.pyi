from ._train import RestorerTraining as RestorerTraining, train_restorer as train_restorer
