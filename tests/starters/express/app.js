var express = require('express');
var path = require('path');

module.exports = express()
  .use(require('morgan')('tiny'))
  .use(express.static(path.join(__dirname, 'public')))
  .use('/', require('./routes/index'));
