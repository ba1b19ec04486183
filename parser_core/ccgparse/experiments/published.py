"""The published figures, by table, row and column. All are percentages on CCGbank.

"trainers" is from Stephen Clark's slides on CCG parsing (2007). The rest are from Lewis, Lee and
Zettlemoyer, "LSTM CCG Parsing" (2016).
"""

Figures = dict[str, dict[str, float]]


def _table(columns: tuple[str, ...], rows: dict[str, tuple[float, ...]]) -> Figures:
    return {name: dict(zip(columns, row, strict=True)) for name, row in rows.items()}


PUBLISHED: dict[str, Figures] = {
    "taggers": _table(
        ("Dev", "Test"),
        {
            "Maxent": (91.5, 92.0),
            "NN": (91.3, 91.6),
            "RNN": (93.1, 93.0),
            "LSTM": (94.1, 94.3),
            "LSTM + tri-training": (94.9, 94.7),
        },
    ),
    "parsers": _table(
        ("P", "R", "F1"),
        {
            "C&C-style": (86.2, 84.2, 85.2),
            "C&C-style + RNN": (87.7, 86.4, 87.0),
            "EasyCCG-style": (83.7, 83.0, 83.3),
            "Dependencies": (86.5, 85.8, 86.1),
            "LSTM": (87.7, 86.7, 87.2),
            "LSTM + dependencies": (88.2, 87.3, 87.8),
            "LSTM + tri-training": (88.6, 87.5, 88.1),
            "LSTM + tri-training + dependencies": (88.2, 87.3, 87.8),
        },
    ),
    "architectures": _table(
        ("Accuracy",),
        {
            "Bidirectional RNNs": (93.4,),
            "Forward LSTM only": (83.5,),
            "Backward LSTM only": (89.5,),
            "Bidirectional LSTMs": (94.1,),
        },
    ),
    "word_classes": _table(
        ("NN", "LSTM", "LSTM + tri-training"),
        {
            "All": (91.32, 94.14, 94.90),
            "Unseen words": (90.39, 94.21, 95.26),
            "Unseen usages": (45.80, 59.37, 62.46),
            "Prepositions": (78.11, 84.40, 85.98),
            "Verbs": (82.55, 87.85, 89.24),
            "Wh-words": (90.47, 92.09, 94.16),
            "Long range": (74.80, 83.99, 86.31),
        },
    ),
    "grammars": _table(
        ("LSTM + tri-training", "LSTM + dependencies"),
        {
            "None": (87.9, 87.9),
            "{NP, N}": (87.8, 87.7),
            "{NP, PP}": (87.7, 87.6),
            "{NP, PP, N, N[num]}": (87.4, 87.2),
            "All atoms": (78.3, 79.3),
        },
    ),
    "relations": _table(
        ("LSTM", "LSTM + dependencies"),
        {
            "Relative clause": (84.66, 85.44),
            "Adnominal PP": (91.67, 93.67),
            "Adverbial PP": (97.78, 95.86),
            "Adverb": (99.09, 98.09),
        },
    ),
    "bottleneck": {"All right": {"Sentences": 51, "F1": 97.7}, "Some wrong": {"Sentences": 49, "F1": 80.3}},
    "agreement": _table(
        ("Share",),
        {"Sentences": (40,), "Their supertags that are right": (98.0,), "The LSTM on them": (97.4,)},
    ),
    "trainers": _table(
        ("P", "R", "F1", "Categories"),
        {"Log-linear": (87.72, 86.32, 87.01, 94.11), "Perceptron": (87.80, 86.46, 87.13, 94.17)},
    ),
}

# Section 8.4 gives these only as leads over attach-low's F1.
ATTACHMENT_LEADS = {"Attach high": -5.2, "Oracle": 1.3}
TAGGER_WEIGHT = 1.8
TRAINING_COSTS = {
    "log-linear": {"peak_megabytes": 19_000, "epochs": 475, "minutes": 91},
    "perceptron": {"peak_megabytes": 20, "epochs": 10, "minutes": 312},
}
