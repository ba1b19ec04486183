"""Built-in text, for warming the parser and for checking a device."""

# A full parse and a likely fallback, so that no kernel is first needed during a request.
WARM_UP = "Owls hunt the mice that we saw. Of the , and the the of"

# Of several lengths, so that more than one shape of block is tried.
DEVICE_CHECK = (
    "Owls hunt mice.",
    "Which train did Ada say that she would miss?",
    "The council, which met on 3 May, has promised to mend the bridge before the winter floods arrive.",
    "Although nobody in the village had ever seen the sea, the children built a boat out of old doors, "
    "painted it green and waited by the river for a wind that would carry them to the coast.",
)

# Tokenised text, on which a transformer's ranges are measured for its 8-bit products.
CALIBRATION = (
    "The harbour council , which met on 3 May , has n't yet said whether the $ 4.2 million bridge "
    "will open .",
    'Which of the two mutant proteins did they find ( see Figure 2 ) bound to the " open " receptor ?',
    "Rinse the lentils and leave them to soak ; Dr. Okafor 's recipe asks for more than 12 hours !",
    "In 1871 , after she had been elected , the town was rebuilt by settlers from the north .",
)
