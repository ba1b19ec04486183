"""How English is written: contractions and the spaces between words."""

# Tokens that a writer puts no space before, and no space after.
JOINS_LEFT = frozenset({*",.;:?!%)]}", "n't", "'s", "'re", "'ve", "'ll", "'d", "'m", "'", "''"})
JOINS_RIGHT = frozenset({*"([{$£€", "``"})
