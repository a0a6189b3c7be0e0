SELECT item, sum(cost) FROM purchases GROUP BY item;
SELECT payment, count(DISTINCT store), max(cost) FROM purchases GROUP BY payment;
SELECT region, sum(cost) FROM purchases JOIN stores USING (store) GROUP BY region;
SELECT store, count(*) AS sales FROM purchases GROUP BY store ORDER BY sales DESC, store LIMIT 10;
SELECT region, item, cost FROM purchases JOIN stores USING (store) WHERE cost > 495;
