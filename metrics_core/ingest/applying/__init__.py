"""Reading a table just as a Reading says. Nothing here chooses between readings."""
