from django.http import JsonResponse
from django.urls import path

from .models import Book


def available(request):
    books = Book.objects.filter(borrower="").order_by("title")
    return JsonResponse({"titles": [book.title for book in books]})


urlpatterns = [path("available/", available, name="available")]
