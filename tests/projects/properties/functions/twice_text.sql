x || x
