"""What each score is called in a table, and how it is shown and ranked."""

from vot_wrappers.scoring.tables import Column

SCORE_COLUMNS = {
    column.key: column
    for column in [
        Column("eao", "EAO", 3, better=1),
        Column("accuracy", "Accuracy", 3, better=1),
        Column("robustness", "Robustness", 3, better=1),
        Column("failures", "Failures", 1, better=-1),
        Column("failures_per_sequence", "Failures/seq", 2, better=-1),
        Column("auc", "AUC", 3, better=1),
        Column("dp", "DP@20", 3, better=1),
        Column("op", "OP@0.5", 3, better=1),
        Column("average_overlap", "AO", 3, better=1),
        Column("sr50", "SR@0.5", 3, better=1),
        Column("sr75", "SR@0.75", 3, better=1),
        Column("precision", "Precision", 3, better=1),
        Column("normalised_precision", "Norm. precision", 3, better=1),
        Column("recall", "Recall", 3, better=1),
        Column("f_score", "F-score", 3, better=1),
        Column("quality", "Quality", 3, better=1),
        Column("not_reported", "NRE", 3, better=-1),
        Column("drifted", "DRE", 3, better=-1),
        Column("absence_detected", "ADQ", 3, better=1),
        Column("mean_overlap", "Overlap", 3, better=1),
        Column("lost_when_wrong", "Lost when wrong", 3, better=1),
        Column("lost_when_right", "Lost when right", 3, better=-1),
        Column("roc_area", "ROC area", 3, better=1),
        Column("prompts", "Prompts per 1,000 frames", 1, better=-1),
        Column("j_and_f", "J&F", 3, better=1),
        Column("j", "J", 3, better=1),
        Column("f", "F", 3, better=1),
    ]
}
