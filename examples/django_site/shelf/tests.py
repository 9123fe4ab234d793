import unittest

from django.core import mail
from django.db import IntegrityError, connection, transaction
from django.test import SimpleTestCase, TestCase, TransactionTestCase
from django.urls import reverse

from .models import Book


class Atomicity(TransactionTestCase):
    """First by name, yet it must run after Lending: it flushes the row that the migration added."""

    def test_a_failed_delivery_adds_nothing(self):
        with self.assertRaises(IntegrityError), transaction.atomic():
            Book.objects.create(title="Odes")
            Book.objects.create(title="Odes")
        self.assertFalse(Book.objects.filter(title="Odes").exists())


class Lending(TestCase):
    @classmethod
    def setUpTestData(cls):
        cls.book = Book.objects.create(title="Histories")

    def available(self):
        return self.client.get(reverse("available")).json()["titles"]

    def test_new_books_are_available(self):
        self.assertEqual(self.available(), ["Catalogue", "Histories"])

    def test_a_lent_book_is_not_available(self):
        self.book.lend("reader@example.com")
        self.assertEqual(self.available(), ["Catalogue"])

    def test_the_borrower_gets_mail(self):
        self.book.lend("reader@example.com")
        self.assertEqual([message.to for message in mail.outbox], [["reader@example.com"]])

    @unittest.skipUnless(connection.vendor == "postgresql", "needs PostgreSQL's word boundaries")
    def test_search_by_whole_word(self):
        self.assertEqual(Book.objects.get(title__iregex=r"\mhistories\M"), self.book)


class Routes(SimpleTestCase):
    def test_available(self):
        self.assertEqual(reverse("available"), "/available/")
