"""Vietnamese as people really type it: its diacritics, words and names, and fast language models.

`__init__.pyi` lists the public names. Each is imported on first use, so importing chuviet costs little.
"""

import os as _os

from chuviet._lazy import front_door as _front_door

# Or importing ONNX Runtime would store a device id and report to Microsoft. Child processes inherit this.
_os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__version__ = "0.2.0"
__getattr__, __dir__, __all__ = _front_door(__name__, __file__)
__all__.remove("text")  # or `import *` would replace the caller's variable of that name
