from django.core.mail import send_mail
from django.db import models


class Book(models.Model):
    title = models.CharField(max_length=100, unique=True)
    borrower = models.EmailField(blank=True)

    def lend(self, borrower):
        self.borrower = borrower
        self.save()
        send_mail(f"You borrowed {self.title}", "Enjoy it.", None, [borrower])
