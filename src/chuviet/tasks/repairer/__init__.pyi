from ._edits import RepairEdit as RepairEdit
from ._files import repair_file as repair_file
from ._metric import RepairScore as RepairScore, evaluate_repair as evaluate_repair
from ._repairer import KINDS as KINDS, Repair as Repair, Repairer as Repairer, repair as repair
from ._words import read_words as read_words
