-- As schemas/members.py makes their keys.
SELECT client FROM clients WHERE engagement_id = ANY($1::bigint[]) AND starts_with(client, E'\t')
