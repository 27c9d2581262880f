select {{ 1 if var('mended', false) else "'one'" }} as id
