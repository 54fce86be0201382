from ._metric import SegmentationScore as SegmentationScore, evaluate_segmentation as evaluate_segmentation
from ._segmenter import Segmentation as Segmentation, Segmenter as Segmenter, Word as Word, segment as segment
