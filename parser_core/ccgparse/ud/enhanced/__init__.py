"""The parts of the enhanced graph, which `ud/graph.py` puts together."""
