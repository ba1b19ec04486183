#!/bin/sh
# Fills the image's compile cache with every kernel that a request can need.
set -eu
for option in --nbest=2 --decoder=cky --decoder=combined --fields=relations,predicates,ud --format=ud; do
    echo "Owls hunt the mice that we saw. Of the , and the the of" | ccgparse parse --device cpu "$option"
done
