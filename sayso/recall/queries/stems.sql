SELECT word, recall_stem(word) FROM unnest($1::text[]) AS word
