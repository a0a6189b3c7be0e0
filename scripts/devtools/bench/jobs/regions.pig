-- Three jobs: a join and two groupings.
purchases = LOAD '$IN/purchases'
    AS (day, clock, shop:chararray, item:chararray, cost:double, payment);
stores = LOAD '$IN/stores' AS (shop:chararray, region:chararray);
joined = JOIN purchases BY shop, stores BY shop;
sales = FOREACH joined GENERATE region, item, ROUND(cost * 100) AS cents;
totals = FOREACH (GROUP sales BY (region, item)) GENERATE group.region, SUM(sales.cents) AS cents;
best = FOREACH (GROUP totals BY region) GENERATE group, MAX(totals.cents), COUNT(totals);
STORE best INTO '$OUT';
