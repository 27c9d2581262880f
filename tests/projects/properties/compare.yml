# Every kind of property and config layer, in old and new spellings. Only the manifest is compared.
steps: []
