select net * 1.2
