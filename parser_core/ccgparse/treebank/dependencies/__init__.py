"""Penn-style trees, for the converter, from dependency trees in the ClearNLP scheme."""
