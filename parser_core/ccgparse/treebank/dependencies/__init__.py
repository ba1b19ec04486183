"""Penn-style trees from dependency trees in the ClearNLP scheme, for the converter to turn into derivations."""
