"""Tools for developing plait; none of this is in the wheel."""
