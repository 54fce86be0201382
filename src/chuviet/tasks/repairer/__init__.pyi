from ._edits import RepairEdit as RepairEdit
from ._repairer import KINDS as KINDS, Repair as Repair, Repairer as Repairer, repair as repair
from ._words import read_words as read_words
