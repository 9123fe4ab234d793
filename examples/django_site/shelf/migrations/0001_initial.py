from django.db import migrations, models


def add_catalogue(apps, schema_editor):
    books = apps.get_model("shelf", "Book").objects.using(schema_editor.connection.alias)
    books.create(title="Catalogue")


class Migration(migrations.Migration):
    initial = True
    operations = (
        migrations.CreateModel(
            name="Book",
            fields=[
                ("id", models.AutoField(auto_created=True, primary_key=True, serialize=False)),
                ("title", models.CharField(max_length=100, unique=True)),
                ("borrower", models.EmailField(blank=True, max_length=254)),
            ],
        ),
        migrations.RunPython(add_catalogue),
    )
