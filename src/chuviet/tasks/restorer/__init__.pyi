from ._array_names import CASE_SHARES as CASE_SHARES
from ._fields import Field as Field
from ._files import AnyField as AnyField, restore_file as restore_file, restoring_task as restoring_task
from ._headers import family_share as family_share, role_of as role_of
from ._keystrokes import KeystrokeDecoder as KeystrokeDecoder
from ._metric import (
    RestorationScore as RestorationScore,
    check_scorable as check_scorable,
    evaluate_restoration as evaluate_restoration,
)
from ._model import (
    RestorerModel as RestorerModel,
    as_language_model as as_language_model,
    bundled_model as bundled_model,
)
from ._restorer import (
    Alternative as Alternative,
    Answers as Answers,
    Keys as Keys,
    Restoration as Restoration,
    RestoredSyllable as RestoredSyllable,
    Restorer as Restorer,
    restore as restore,
)
