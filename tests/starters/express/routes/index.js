var routes = require('express').Router();

routes.all('/', function (req, res) {
  res.send('The shop is open');
});

routes.get('/broken', function () {
  throw new RangeError('out of stock');
});

module.exports = routes;
