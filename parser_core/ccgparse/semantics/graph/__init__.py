"""A batch's words, links and phrases as tables, from which kernels read relations and predicates."""
