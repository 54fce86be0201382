"""What chuviet raises and warns with. Each message is complete enough to show to a user."""


class ChuvietError(Exception):
    """The base of every error that chuviet raises on purpose."""


class InputError(ChuvietError, ValueError):
    """Text, a file or an option that cannot be used."""


class ModelError(ChuvietError, OSError):
    """A model that cannot be opened, or cannot do what was asked."""


class ModelChangedError(ModelError):
    """A model's file no longer holds the model that was opened."""


class ChuvietWarning(UserWarning):
    """The job went on, but not quite as asked."""
