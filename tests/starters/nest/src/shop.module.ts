import { Module } from '@nestjs/common';
import { ShopController } from './shop.controller.js';
import { SignService } from './sign.service.js';

@Module({ controllers: [ShopController], providers: [SignService] })
export class ShopModule {}
