module.exports = async (fastify) => {
  fastify.get('/', async () => fastify.sign);

  fastify.get('/broken', async () => {
    throw new RangeError('out of stock');
  });
};
