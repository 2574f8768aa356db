import { Controller, Get } from '@nestjs/common';
import { SignService } from './sign.service.js';

@Controller()
export class ShopController {
  constructor(private readonly sign: SignService) {}

  @Get()
  home(): string {
    return this.sign.text;
  }

  @Get('broken')
  broken(): never {
    throw new RangeError('out of stock');
  }
}
