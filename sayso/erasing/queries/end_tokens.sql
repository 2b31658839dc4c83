WITH passphrase AS (DELETE FROM passphrases WHERE operator = $1)
UPDATE tokens SET revoked_at = now() WHERE operator = $1 AND revoked_at IS NULL
