"""Raw text to sentences, words, tokens and parses."""
