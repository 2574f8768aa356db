"""What a Django project expects of its surroundings. Imported only if the application is one."""
