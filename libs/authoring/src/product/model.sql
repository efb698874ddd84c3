-- Replace the sample rows. A port that `dpb connect` has added is a dbt source of the same name.
select
    cast(id as integer) as id,
    label
from (values (1, 'first'), (2, 'second')) as sample_rows (id, label)
