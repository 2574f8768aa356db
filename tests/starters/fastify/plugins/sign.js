module.exports = require('fastify-plugin')(async (fastify) => {
  fastify.decorate('sign', 'The shop is open');
});
