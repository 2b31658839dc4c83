-- A subquery: the saved notes that may outdate the item `i`.
SELECT ARRAY(SELECT number FROM items
             WHERE engagement_id = i.engagement_id AND outdates = i.number
               AND state = 'committed' AND NOT kept AND i.state = 'committed'
             ORDER BY number)
