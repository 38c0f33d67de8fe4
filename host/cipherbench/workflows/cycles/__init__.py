"""The modelled time of one function in any ELF file."""
