import { NestFactory } from '@nestjs/core';
import { ShopModule } from './shop.module.js';

async function bootstrap() {
  const shop = await NestFactory.create(ShopModule);
  await shop.enableShutdownHooks().listen(process.env.PORT ?? 3000);
}
await bootstrap();
