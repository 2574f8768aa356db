const autoload = require('@fastify/autoload');

module.exports = async function shop(fastify, options) {
  for (const folder of ['plugins', 'routes']) {
    fastify.register(autoload, { dir: `${__dirname}/${folder}`, options });
  }
};
