INSERT INTO turns SELECT * FROM unnest($1::turns[])
