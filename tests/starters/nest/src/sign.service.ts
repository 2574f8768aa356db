import { Injectable } from '@nestjs/common';

@Injectable()
export class SignService {
  readonly text = 'The shop is open';

  onApplicationShutdown(): void {
    console.log('The shop is shut');
  }
}
